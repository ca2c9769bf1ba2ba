import type { components } from "./generated/schema";

/** Every message of the API and the live protocol, and every part of a document, by name. */
export type Api = components["schemas"];
export type Document = Api["Document"];
export type Source = Document["stimuli"][number];
export type Point = [number, number];
