import { useWindowEvent } from "@mantine/hooks";
import { Navigate, Outlet, useLocation } from "react-router";
import { Loaded } from "@/ui/states";
import { SignInAgain } from "./SignInAgain";
import { useSession } from "./session";

export function SignedIn() {
  const { pathname, search, hash } = useLocation();
  const session = useSession();
  // Someone else may have signed in, in a window beside this one.
  useWindowEvent("focus", () => session.refetch({ cancelRefetch: false }));
  return (
    <Loaded query={session}>
      {(user) =>
        user ? (
          <>
            <SignInAgain email={user.email} />
            <Outlet />
          </>
        ) : (
          <Navigate to="/sign-in" state={{ from: pathname + search + hash }} replace />
        )
      }
    </Loaded>
  );
}
