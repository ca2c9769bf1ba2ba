import type { RouteObject } from "react-router";

export const modelRoutes: RouteObject[] = [
  {
    path: "models/:modelId",
    lazy: { Component: async () => (await import("./ModelPage")).ModelPage },
  },
];
