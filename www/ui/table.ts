import { css, html, nothing, type TemplateResult } from "lit";

import type { Cell } from "../api/types.js";
import { uiWords } from "../i18n/en/ui.js";
import type { Locale } from "../i18n/locale.js";
import { cell, narrowed, pill, shortened, type Tone } from "./parts.js";

const MARK_TONES = {
  added: "good",
  changed: "info",
  removed: "bad",
  stale: "bad",
  missing: "warn",
  wrong: "bad",
} satisfies Record<string, Tone>;

/** Why a row stands out. It is shown as a word and a colour. */
export type RowMark = keyof typeof MARK_TONES;

export interface TableRow {
  readonly cells: readonly Cell[];
  readonly mark?: RowMark | undefined;
}

export interface TableView {
  /** The table's accessible name. */
  readonly label: string;
  readonly columns: readonly string[];
  readonly rows: readonly TableRow[];
  /** How many rows there are in all, when `rows` is only some of them. */
  readonly total?: number;
  /** The position of the first of `rows`, in a table that a `ScrollWindow` scrolls. */
  readonly from?: number;
}

/** A timestamp may put its time under its date, so that a window's bounds fit a narrow table. */
function tableCell(value: Cell): TemplateResult | string {
  const [, date, time] = /^(\d{4}-\d\d-\d\d) ([\d:.]{8,18})$/.exec(value ?? "") ?? [];
  return date ? html`<span class="timestamp"><span>${date}</span> <span>${time}</span></span>` : cell(value);
}

/** A table of values that scrolls within the `max-height` that its view gives `.table`. */
export function dataTable(locale: Locale, view: TableView): TemplateResult {
  const { label, columns, rows, total = rows.length, from = 0 } = view;
  const words = locale.words(uiWords);
  const marked = rows.some((row) => row.mark);
  const line = ({ cells, mark }: TableRow, index: number): TemplateResult =>
    html`<tr class=${mark ? MARK_TONES[mark] : nothing} data-mark=${mark ?? nothing} data-index=${from + index}>
      ${narrowed(cells).map((value) => html`<td>${tableCell(value)}</td>`)}
      ${marked ? html`<td class="mark">${mark && pill(MARK_TONES[mark], words.marks[mark])}</td>` : nothing}
    </tr>`;
  const remark = total > rows.length ? words.moreRows(total - rows.length) : rows.length === 0 && words.noRows;
  return html`<div class="table scroll" tabindex="0" role="group" aria-label=${label}>
    <table>
      <thead>
        <tr>
          ${narrowed(columns).map((name) => html`<th scope="col">${shortened(name)}</th>`)}
          ${marked ? html`<th class="mark"><span class="visually-hidden">${words.status}</span></th>` : nothing}
        </tr>
      </thead>
      <tbody class="rows">
        ${rows.map(line)}
      </tbody>
    </table>
    ${remark ? html`<p class="muted small">${remark}</p>` : nothing}
  </div>`;
}

export const tableStyles = css`
  .table {
    position: relative;
  }
  .table table {
    width: 100%;
    border-spacing: 0;
    font: 12.5px/23px var(--cp-mono);
  }
  .table :is(th, td) {
    white-space: pre;
    max-width: 260px;
    padding: 0 0 0 10px;
    overflow: hidden;
    text-align: start;
    text-overflow: ellipsis;
  }
  .table :is(th, td):first-child {
    padding-left: 14px;
  }
  .table :is(th, td):last-child {
    padding-right: 8px;
  }
  .table th {
    position: sticky;
    top: 0;
    z-index: 1;
    border-bottom: 1px solid var(--cp-border);
    background: var(--cp-surface);
    color: var(--cp-muted);
    font: 500 11.5px/23px var(--cp-font);
  }
  .table [data-mark] td {
    background: color-mix(in srgb, var(--tone) 7%, var(--cp-surface));
  }
  .table [data-mark="removed"] td:not(.mark) {
    text-decoration: line-through;
  }
  .timestamp {
    display: block;
    padding-block: 4px;
    line-height: 15px;
    white-space: normal;
  }
  .timestamp span {
    white-space: nowrap;
  }
  .table .mark {
    position: sticky;
    right: 0;
    width: 1%;
    padding-left: 4px;
    text-align: end;
  }
  .table .pill {
    padding: 0;
    background: none;
  }
  .table p {
    position: sticky;
    left: 0;
    padding: 4px 14px;
  }
`;
