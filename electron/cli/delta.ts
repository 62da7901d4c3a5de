import type { Command } from 'commander';
import { positiveNumber } from './command';

export const withDelta = (command: Command): Command =>
  command.option(
    '--delta <mm>',
    'how far behind the measured depth a pixel still counts as visible (default: 15)',
    positiveNumber,
  );
