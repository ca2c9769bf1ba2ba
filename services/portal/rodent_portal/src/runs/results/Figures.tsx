import { describeMeasure, formatMeasure, type MeasureKind } from "@/measures/names";
import type { Recording } from "../recording";
import classes from "./Results.module.css";

/** The measures of one kind, in large type. */
export function Figures({ recording, kind }: { recording: Recording; kind: MeasureKind }) {
  return (
    <dl className={classes.figures}>
      {Object.entries(recording.measures).map(([name, value]) => {
        const measure = describeMeasure(recording.document, name);
        if (measure.kind !== kind) return null;
        return (
          <div key={name}>
            <dt>{measure.label}</dt>
            <dd>
              {formatMeasure(name, value)}
              {value !== null && measure.unit && <small> {measure.unit}</small>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
