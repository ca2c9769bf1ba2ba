import { Suspense } from "react";
import { Navigate, Outlet, useLocation } from "react-router";
import { Loaded, Waiting } from "@/ui/states";
import { useSession } from "./session";

export function SignedIn() {
  const from = useLocation();
  return (
    <Loaded query={useSession()}>
      {(user) =>
        user ? (
          <Suspense fallback={<Waiting />}>
            <Outlet />
          </Suspense>
        ) : (
          <Navigate to="/sign-in" state={{ from }} replace />
        )
      }
    </Loaded>
  );
}
