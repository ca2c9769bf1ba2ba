import { Navigate, type RouteObject } from "react-router";

export const editorRoutes: RouteObject[] = [
  {
    path: "experiments/:experimentId",
    lazy: { Component: async () => (await import("./EditorPage")).EditorPage },
    children: [
      { index: true, element: <Navigate to="setup" replace /> },
      {
        path: "setup",
        lazy: { Component: async () => (await import("./setup/SetupPage")).SetupPage },
      },
      {
        path: "arena",
        lazy: { Component: async () => (await import("./builder/BuilderPage")).BuilderPage },
      },
      {
        path: "history",
        lazy: { Component: async () => (await import("./history/HistoryPage")).HistoryPage },
      },
      { path: "live", lazy: { Component: async () => (await import("@/live/LivePage")).LivePage } },
      {
        path: "results",
        lazy: { Component: async () => (await import("@/batches/WorkPage")).WorkPage },
      },
      {
        path: "results/import",
        lazy: { Component: async () => (await import("@/tracks/ImportPage")).ImportPage },
      },
      {
        path: "studies",
        lazy: { Component: async () => (await import("@/studies/StudiesPage")).StudiesPage },
      },
      {
        path: "studies/new",
        lazy: {
          Component: async () => (await import("@/studies/designing/DesignPage")).DesignPage,
        },
      },
      {
        path: "studies/fits/:fitId",
        lazy: { Component: async () => (await import("@/fits/FitPage")).FitPage },
      },
    ],
  },
];
