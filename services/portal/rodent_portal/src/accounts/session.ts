import { useQuery } from "@tanstack/react-query";
import { http, queryClient, replyOf, useSignInExpired } from "@/api/client";
import { hasCode } from "@/api/problems";
import type { Api } from "@/api/types";

type Session = Api["User"] | null;
const queryKey = ["get", "/api/v1/auth/session", {}];

/** A loaded page belongs to one user: it waits for them to sign in again, or starts afresh. */
async function fetchSession(): Promise<Session> {
  const found = await replyOf<Session>(http.GET("/api/v1/auth/session"));
  const owner = queryClient.getQueryData<Session>(queryKey);
  if (!owner) return found;
  const isOwner = found?.id === owner.id;
  const isBack = isOwner && useSignInExpired.getState();
  useSignInExpired.setState(!isOwner);
  if (isBack) queryClient.invalidateQueries({ predicate: (q) => q.queryKey[1] !== queryKey[1] });
  if (found && !isOwner) location.reload();
  return isOwner ? found : owner;
}

/** Who is signed in; its data is null when nobody is. */
export function useSession() {
  return useQuery({
    queryKey,
    queryFn: fetchSession,
    staleTime: Infinity,
    refetchOnWindowFocus: "always",
  });
}

export function refreshSession(): Promise<void> {
  return queryClient.refetchQueries({ queryKey }, { throwOnError: true });
}

// Loading the page anew is the one sure way to drop all that it holds of a user.
const showSignIn = () => location.assign("/sign-in");
const signOuts = new BroadcastChannel("sign-outs");
signOuts.onmessage = showSignIn;

export function leaveEveryTab(): void {
  signOuts.postMessage(null);
  showSignIn();
}

export async function signOut(): Promise<void> {
  try {
    await http.POST("/api/v1/auth/sign-out");
  } catch (error) {
    if (!hasCode(error, "unauthenticated")) throw error;
  }
  leaveEveryTab();
}
