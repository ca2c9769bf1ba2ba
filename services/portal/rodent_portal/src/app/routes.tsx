import { createBrowserRouter } from "react-router";
import { accountRoutes, openRoutes } from "@/accounts/routes";
import { SignedIn } from "@/accounts/SignedIn";
import { batchRoutes } from "@/batches/routes";
import { editorRoutes } from "@/editor/routes";
import { modelRoutes } from "@/models/routes";
import { projectRoutes } from "@/projects/routes";
import { runRoutes } from "@/runs/routes";
import { studyRoutes } from "@/studies/routes";
import { Waiting } from "@/ui/states";
import { Crashed, NotFound } from "./DeadEnds";
import { Shell } from "./Shell";

export const router = createBrowserRouter([
  {
    Component: Shell,
    HydrateFallback: Waiting,
    children: [
      {
        ErrorBoundary: Crashed,
        children: [
          ...openRoutes,
          {
            Component: SignedIn,
            children: [
              ...accountRoutes,
              ...projectRoutes,
              ...modelRoutes,
              ...editorRoutes,
              ...runRoutes,
              ...batchRoutes,
              ...studyRoutes,
            ],
          },
          { path: "*", Component: NotFound },
        ],
      },
    ],
  },
]);
