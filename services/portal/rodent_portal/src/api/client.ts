import { QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import createHooks from "openapi-react-query";
import { create } from "zustand";
import type { paths } from "./generated/schema";
import { parseJson } from "./json";
import type { Api } from "./types";

/** What every failed request throws. Its message is for people. */
export class Problem extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status = 0,
    readonly details?: Api["ProblemDetails"],
  ) {
    super(message);
  }
}

/** True from a request that found the sign-in ended, until the user has signed in again. */
export const useSignInExpired = create(() => false);

const unreachable = (status = 0) =>
  new Problem(
    "unavailable",
    "The server is not answering. Check the connection, and try again.",
    status,
  );

export const http = createClient<paths>();
http.use({
  async onResponse({ response }) {
    if (response.ok) {
      response.json = async () => parseJson(await response.text());
      return;
    }
    // A proxy in front of the gateway answers in its own way.
    if (response.headers.get("content-type") !== "application/problem+json") {
      throw unreachable(response.status);
    }
    const details: Api["ProblemDetails"] = await response.json();
    if (details.code === "unauthenticated") useSignInExpired.setState(true);
    throw new Problem(details.code, details.detail, details.status, details);
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : unreachable()),
});

/** TanStack Query's hooks for each route. A query's key is `[method, path, parameters]`. */
export const api = createHooks(http);

/** The body of a reply. `http` throws for any other outcome. */
export async function replyOf<Body>(request: Promise<{ data?: Body }>): Promise<Body> {
  return (await request).data as Body;
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server may be on this computer, whatever the browser says of the internet.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && (error as Problem).code === "unavailable",
    },
    mutations: { networkMode: "always" },
  },
});

/** Fetch again whatever came from a route that begins so. */
export function refresh(...prefixes: (keyof paths)[]): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey: [, path] }) =>
      prefixes.some((prefix) => String(path).startsWith(prefix)),
  });
}
