import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { Heading } from "@/projects/work/Heading";
import type { PagedQuery } from "@/ui/PagedTable";
import { FitTable, StudyTable } from "./tables";

interface ListsProps {
  project: Api["Project"];
  studies: PagedQuery<Api["StudySummary"]>;
  fits: PagedQuery<Api["FitJob"]>;
  newStudy?: ReactNode;
  newFit?: ReactNode;
}

export function Lists({ project, studies, fits, newStudy, newFit }: ListsProps) {
  return (
    <Stack gap="xl">
      <Stack gap="xs">
        <Heading
          title="Studies"
          about="Groups of simulated animals, their differences, and how many would detect those."
        >
          {newStudy}
        </Heading>
        <StudyTable project={project} query={studies} />
      </Stack>
      <Stack gap="xs">
        <Heading title="Fits" about="The baseline rat, tuned to move like your control animals.">
          {newFit}
        </Heading>
        <FitTable project={project} query={fits} />
      </Stack>
    </Stack>
  );
}
