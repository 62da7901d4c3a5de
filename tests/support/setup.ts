import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeScratch } from './data';

fc.configureGlobal({ seed: 20270102 });
afterAll(removeScratch);
