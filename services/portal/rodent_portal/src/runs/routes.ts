import type { RouteObject } from "react-router";

export const runRoutes: RouteObject[] = [
  {
    path: "runs/:runId",
    lazy: { Component: async () => (await import("./RunPage")).RunPage },
    children: [
      {
        index: true,
        lazy: { Component: async () => (await import("./replay/ReplayPage")).ReplayPage },
      },
      {
        path: "results",
        lazy: { Component: async () => (await import("./results/ResultsPage")).ResultsPage },
      },
      {
        path: "compare",
        lazy: { Component: async () => (await import("./results/ComparePage")).ComparePage },
      },
    ],
  },
];
