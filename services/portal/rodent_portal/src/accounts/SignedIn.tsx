import { Navigate, Outlet, useLocation } from "react-router";
import { Loaded } from "@/ui/states";
import { SignInAgain } from "./SignInAgain";
import { useSession } from "./session";

export function SignedIn() {
  const { pathname, search, hash } = useLocation();
  return (
    <Loaded query={useSession()}>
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
