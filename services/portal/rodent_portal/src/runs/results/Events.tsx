import { Anchor, ColorSwatch, Group, Pagination, Table } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { counted, formatNumber } from "@/ui/format";
import { Section } from "@/ui/Section";
import { causeInWords, eventColour, eventInWords, eventsOf } from "@/workspace/events";
import { ReportTable } from "./parts";
import type { Shown } from "./shown";

const PAGE = 15;

export function Events({ run, recording }: Shown) {
  const events = eventsOf(recording);
  const [page, setPage] = useState(1);
  if (events.length === 0)
    return <Section title="Events" description="Nothing in the world changed during this run." />;
  const first = (page - 1) * PAGE;
  return (
    <Section
      title="Events"
      description={`${counted(events.length, "event")}. Choose one to open the replay at the first step that shows it.`}
      actions={
        <Pagination
          size="sm"
          hideWithOnePage
          total={Math.ceil(events.length / PAGE)}
          value={page}
          onChange={setPage}
          getControlProps={(control) => ({ "aria-label": `The ${control} page` })}
        />
      }
    >
      <ReportTable label="Events" titles={["Event", "Cause", "Step", "Time (s)"]} figures>
        <Table.Tbody>
          {events.slice(first, first + PAGE).map((event, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a run's events never change
            <Table.Tr key={first + place}>
              <Table.Th scope="row">
                <Group gap="xs" wrap="nowrap">
                  <ColorSwatch
                    size={8}
                    withShadow={false}
                    color={eventColour(recording.document, event)}
                  />
                  <Anchor component={Link} to={`/runs/${run.id}?step=${event.step + 1}`} inherit>
                    {eventInWords(recording.document, event)}
                  </Anchor>
                </Group>
              </Table.Th>
              <Table.Td>{causeInWords(recording.document, event)}</Table.Td>
              <Table.Td>{formatNumber(event.step)}</Table.Td>
              <Table.Td>{formatNumber(event.time, 3)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ReportTable>
    </Section>
  );
}
