import { css } from "lit";

export const chartStyles = css`
  .chart {
    padding: 10px 14px 28px 46px;
    overflow: hidden;
    font-size: 11.5px;
    font-variant-numeric: tabular-nums;
  }
  .plot,
  .windows,
  .arrival {
    position: relative;
  }
  .tick,
  .window,
  .passed,
  .point,
  .number,
  .tick span,
  .point span {
    position: absolute;
    white-space: nowrap;
  }
  .tick {
    inset-block: 0 -4px;
    border-left: 1px solid var(--cp-border);
  }
  .tick span {
    top: 100%;
    translate: -50% 2px;
    color: var(--cp-muted);
  }
  .windows {
    height: 26px;
  }
  /* The pieces of a label that do not fit wrap out of sight. */
  .window {
    display: flex;
    flex-wrap: wrap;
    column-gap: 0.3em;
    height: 22px;
    padding: 0 6px;
    overflow: hidden;
    border: 1px solid var(--tone);
    border-radius: 5px;
    outline: 1px solid var(--cp-surface);
    background: color-mix(in srgb, var(--tone) 10%, var(--cp-surface));
    color: var(--tone);
    line-height: 20px;
  }
  .window span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .window.info {
    border-style: dashed;
    background: var(--cp-surface);
  }
  .arrival {
    height: 22px;
    line-height: 22px;
    cursor: pointer;
  }
  .arrival:hover,
  [data-current] {
    background: color-mix(in srgb, var(--cp-accent) 7%, transparent);
  }
  .number {
    right: calc(100% + 8px);
    color: var(--cp-muted);
  }
  [data-current] .number {
    color: var(--cp-accent);
    font-weight: 700;
  }
  .passed,
  .swatch {
    inset-block: 0;
    border-right: 2px solid var(--cp-warn);
    background: color-mix(in srgb, var(--cp-warn) 8%, transparent);
  }
  .swatch {
    width: 14px;
    height: 14px;
  }
  .point {
    top: 6px;
    width: 10px;
    height: 10px;
    margin-left: -5px;
    border: 1.5px solid var(--tone);
    border-radius: 50%;
    background: var(--tone);
  }
  .point.bad {
    border-radius: 1px;
  }
  [data-future] .point {
    background: var(--cp-surface);
  }
  .point span {
    top: -3px;
    left: 12px;
    padding-inline: 3px;
    border-radius: 3px;
    /* The watermark may cross the label. */
    background: var(--cp-surface);
    color: var(--tone);
    line-height: 14px;
  }
  [data-flipped] span {
    right: 12px;
    left: auto;
  }
  @container (width < 640px) {
    .tick:nth-child(even) span {
      display: none;
    }
  }
`;
