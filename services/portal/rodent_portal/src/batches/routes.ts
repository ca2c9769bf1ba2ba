import type { RouteObject } from "react-router";

export const batchRoutes: RouteObject[] = [
  {
    path: "batches/:batchId",
    lazy: { Component: async () => (await import("./BatchPage")).BatchPage },
  },
];
