import { Badge, Box, Table } from "@mantine/core";
import type { Api, Document } from "@/api/types";
import { formatValue } from "@/measures/names";
import { Note, ReportTable } from "@/runs/results/parts";
import { formatPercent } from "@/ui/format";
import { fittedMeasureName } from "./words";

export function FitReport({ fit, document }: { fit: Api["Fit"]; document: Document }) {
  const whole = fit.tracks.some(({ held_out }) => held_out);
  return (
    <>
      <ReportTable
        label="Measures of the fit"
        titles={["Measure", "Fitted to", "Held out", "Fitted baseline", "Error"]}
        figures
      >
        <Table.Tbody>
          {fit.measures.map(({ measure, fitted_to, held_out, simulated, error, missed }) => (
            <Table.Tr key={measure}>
              <Table.Th scope="row">{fittedMeasureName(document, measure)}</Table.Th>
              <Table.Td>{formatValue(fitted_to)}</Table.Td>
              <Table.Td>{formatValue(held_out)}</Table.Td>
              <Table.Td>{formatValue(simulated)}</Table.Td>
              <Table.Td style={{ whiteSpace: "nowrap" }}>
                {missed && (
                  <Badge color="yellow" mr="xs" miw="max-content">
                    Missed
                  </Badge>
                )}
                <Box component="span" display="inline-block" miw="3.2em">
                  {formatPercent(error)}
                </Box>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ReportTable>
      <Note>
        {whole ? "Whole tracks were held out." : "Parts of each track were held out."} The error is
        the baseline’s, against those. The mean leaves the regions out. The data that was fitted to
        is itself {formatPercent(fit.own_error)} from them, which is about the best to hope for.
      </Note>
    </>
  );
}
