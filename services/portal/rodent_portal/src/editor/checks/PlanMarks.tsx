export function PlanMarks() {
  return null;
}
