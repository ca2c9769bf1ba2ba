import { api } from "@/api/client";

/** Who is signed in; its data is null when nobody is. */
export function useSession() {
  return api.useQuery("get", "/api/v1/auth/session", {}, { staleTime: Infinity });
}
