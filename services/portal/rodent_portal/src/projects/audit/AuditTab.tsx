import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { type Column, PagedTable, paging } from "@/ui/PagedTable";
import { inProject, useOpenProject } from "../context";
import { authorOf, TabHeading, When } from "../parts";
import { sentenceOf } from "./sentences";

const COLUMNS: Column<Api["AuditEntry"]>[] = [
  { title: "When", cell: ({ created_at }) => <When time={created_at} /> },
  { title: "Who", cell: authorOf },
  { title: "What", cell: sentenceOf },
];

export function AuditTab() {
  const query = api.useInfiniteQuery(
    "get",
    "/api/v1/projects/{project_id}/audit",
    inProject(useOpenProject()),
    paging,
  );
  return (
    <>
      <TabHeading>
        Who did what, newest first. Nobody can edit it. Experiments and models go by their present
        names.
      </TabHeading>
      <PagedTable label="Audit trail" query={query} columns={COLUMNS} empty={null} />
    </>
  );
}
