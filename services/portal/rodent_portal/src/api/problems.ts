import { Problem } from "./client";

export const hasCode = (error: unknown, code: string): error is Problem =>
  error instanceof Problem && error.code === code;
