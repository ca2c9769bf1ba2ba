import type { RouteObject } from "react-router";

export const openRoutes: RouteObject[] = [
  { path: "sign-in", lazy: { Component: async () => (await import("./SignInPage")).SignInPage } },
  { path: "sign-up", lazy: { Component: async () => (await import("./LinkRequests")).SignUpPage } },
  {
    path: "recover",
    lazy: { Component: async () => (await import("./LinkRequests")).RecoverPage },
  },
  {
    path: "account",
    lazy: { Component: async () => (await import("./EmailedLinkPage")).EmailedLinkPage },
  },
];

export const accountRoutes: RouteObject[] = [
  {
    path: "settings",
    lazy: { Component: async () => (await import("./settings/SettingsPage")).SettingsPage },
  },
];
