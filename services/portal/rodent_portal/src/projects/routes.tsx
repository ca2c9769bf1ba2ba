import type { ComponentType } from "react";
import { Navigate, type RouteObject } from "react-router";

const tab = (path: string, Component: () => Promise<ComponentType>): RouteObject => ({
  path,
  lazy: { Component },
});

export const projectRoutes: RouteObject[] = [
  { index: true, lazy: { Component: async () => (await import("./ProjectsPage")).ProjectsPage } },
  {
    path: "projects/:projectId",
    lazy: { Component: async () => (await import("./ProjectPage")).ProjectPage },
    children: [
      { index: true, element: <Navigate to="experiments" replace /> },
      tab("experiments", async () => (await import("./experiments/ExperimentsTab")).ExperimentsTab),
      tab("runs", async () => (await import("./work/tabs")).RunsTab),
      tab("batches", async () => (await import("./work/tabs")).BatchesTab),
      tab("studies", async () => (await import("@/studies/StudiesTab")).StudiesTab),
      tab("models", async () => (await import("./ModelsTab")).ModelsTab),
      tab("members", async () => (await import("./members/MembersTab")).MembersTab),
      tab("audit", async () => (await import("./audit/AuditTab")).AuditTab),
      tab("settings", async () => (await import("./settings/SettingsTab")).SettingsTab),
    ],
  },
];
