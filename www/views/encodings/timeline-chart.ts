import { html, nothing, type TemplateResult } from "lit";

import type { TimelinePoint } from "../../api/replay-types.js";
import type { WindowSpan } from "../../api/types.js";
import { explainWords } from "../../i18n/en/explain.js";
import type { Locale } from "../../i18n/locale.js";
import { cssProperties } from "../../ui/css-properties.js";
import { isDrawable, spellTime, TimeAxis } from "./time-axis.js";

const MOST_WINDOWS = 24;

/** A run of events, seen from one step among them. */
export interface Chart {
  step: number;
  points: TimelinePoint[];
  open: WindowSpan[];
}

interface Bar extends WindowSpan {
  /** The step that fired it. */
  firedAt?: number;
}

/** Stacks overlapping windows, such as hopping ones, in as few rows as they need. */
function stacked(bars: readonly Bar[]): Bar[][] {
  const rows: Bar[][] = [];
  for (const bar of [...bars].sort((one, other) => one.start - other.start || one.end - other.end)) {
    const row = rows.find((candidate) => (candidate.at(-1)?.end ?? 0) <= bar.start);
    if (row) row.push(bar);
    else rows.push([bar]);
  }
  return rows;
}

function barsOf({ step, points, open }: Chart): Bar[] {
  const fired = points
    .filter((point) => point.step <= step)
    .flatMap((point) => point.firedWindows.map((span): Bar => ({ ...span, firedAt: point.step })));
  const all = [...fired.slice(-MOST_WINDOWS), ...open.slice(0, MOST_WINDOWS)];
  return [...new Map(all.map((bar) => [`${bar.start} ${bar.end}`, bar])).values()];
}

/** Event time runs to the right and arrival downwards, so the watermark is a staircase with late rows under it. */
export function timelineChart(locale: Locale, chart: Chart, seek: (step: number) => void): TemplateResult {
  const words = locale.words(explainWords);
  const bars = barsOf(chart);
  // Later steps count too, so that the axis holds still while the reader steps.
  const spans = [...bars, ...chart.points.flatMap((point) => point.firedWindows.slice(0, MOST_WINDOWS))];
  const times = [
    ...chart.points.flatMap((point) => [point.eventTime, point.watermark]),
    ...spans.flatMap((span) => [span.start, span.end]),
  ].filter(isDrawable);
  if (!times.length) return html`<p class="muted chart">${words.noTimes}</p>`;
  const axis = new TimeAxis(times);
  const left = (time: number): Record<string, string> => ({ left: `${axis.at(time)}%` });

  const bar = ({ start, end, firedAt }: Bar): TemplateResult => {
    const state = firedAt === undefined ? [words.open] : [words.fired, words.firedBy(firedAt)];
    const pieces = [...state, `· ${axis.label(start)}–${axis.label(end)}`];
    return html`<span
      class="window ${firedAt === undefined ? "info" : "good"}"
      title="${state.join(" ")} · ${spellTime(start)} – ${spellTime(end)}"
      ${cssProperties({ ...left(start), width: `${axis.at(end) - axis.at(start)}%` })}
      >${pieces.map((piece) => html`<span>${piece}</span> `)}</span
    >`;
  };
  const row = (point: TimelinePoint): TemplateResult => {
    const { step, eventTime, watermark, late } = point;
    const arrived = step <= chart.step;
    const description = isDrawable(eventTime)
      ? `${axis.label(eventTime)}${late && arrived ? ` · ${words.late}` : ""}`
      : "";
    return html`<div
      class="arrival"
      ?data-current=${step === chart.step}
      ?data-future=${!arrived}
      @click=${() => seek(step)}
    >
      <span class="number">${step}</span>
      ${
        arrived && watermark !== null
          ? html`<span class="passed" ${cssProperties({ width: `${axis.at(watermark)}%` })}></span>`
          : nothing
      }
      ${
        isDrawable(eventTime)
          ? html`<span
              class="point ${!arrived ? "neutral" : late ? "bad" : "info"}"
              ?data-flipped=${axis.at(eventTime) > 60}
              ${cssProperties(left(eventTime))}
              ><span>${description}</span></span
            >`
          : nothing
      }
    </div>`;
  };
  const ticks = axis
    .ticks()
    .map((tick) => html`<span class="tick" ${cssProperties(left(tick))}><span>${axis.label(tick)}</span></span>`);
  return html`<div class="chart">
    <div class="plot">
      <div class="ticks" aria-hidden="true">${ticks}</div>
      ${stacked(bars).map((windows) => html`<div class="windows">${windows.map(bar)}</div>`)} ${chart.points.map(row)}
    </div>
  </div>`;
}
