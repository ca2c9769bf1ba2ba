import type { RouteObject } from "react-router";

export const studyRoutes: RouteObject[] = [
  {
    path: "studies/:studyId",
    lazy: { Component: async () => (await import("./StudyPage")).StudyPage },
  },
];
