import { api } from "@/api/client";
import type { Api, Document } from "@/api/types";
import { AssumedEffects } from "@/baseline/Assumed";
import { withTreatment } from "@/baseline/effects";
import { ASSUMED_EFFECT } from "@/measures/names";
import { Loaded } from "@/ui/states";

/** The results' own column tells which variants had an assumed effect. */
export function Assumptions({ batch, document }: { batch: Api["Batch"]; document: Document }) {
  const marks = api.useQuery(
    "get",
    "/api/v1/batches/{batch_id}/distribution",
    { params: { path: { batch_id: batch.id }, query: { measure: ASSUMED_EFFECT } } },
    { staleTime: Infinity },
  );
  const effectOf = (variant: string) =>
    withTreatment(document, batch.variants[variant] ?? {}).treatment.effect ?? {};
  return (
    <Loaded query={marks}>
      {({ variants }) => (
        <AssumedEffects
          of={variants
            .filter(({ mean }) => mean)
            .map(({ variant }) => [variant ?? "", effectOf(variant ?? "")])}
        />
      )}
    </Loaded>
  );
}
