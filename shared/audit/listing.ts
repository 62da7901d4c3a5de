import { counted } from '../text';
import { groupFindings, placeName, type Finding } from './finding';

const LINES_OF_A_CAUSE = 10;

/** Findings as lines of text, by cause, with only the first few of each. */
export const listFindings = (findings: readonly Finding[]): string[] =>
  groupFindings(findings).flatMap(({ severity, check, title, findings: ofCause }) => [
    `${severity} [${check}] ${title}`,
    ...ofCause.slice(0, LINES_OF_A_CAUSE).map((found) => `  ${placeName(found)}: ${found.message}`),
    ...(ofCause.length > LINES_OF_A_CAUSE
      ? [`  and ${counted(ofCause.length - LINES_OF_A_CAUSE, 'more', 'more')}, which check --json lists`]
      : []),
  ]);
