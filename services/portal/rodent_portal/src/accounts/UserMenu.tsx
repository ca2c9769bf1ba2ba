import { useSession } from "./session";

export function UserMenu() {
  return useSession().data?.email;
}
