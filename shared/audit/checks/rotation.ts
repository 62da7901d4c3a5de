import { finding } from '../finding';
import { nameOf, type Check } from '../scene';

export const checkRotations: Check = ({ labels }) =>
  labels.flatMap((at) => {
    const { fault } = at.label;
    if (!fault) return [];
    const cause = fault.includes('mirror')
      ? 'One axis was flipped, as from a left-handed frame.'
      : "The mesh's scale or unit may have gone into the matrix.";
    return { ...finding('not-rigid', 'error', at, `The rotation of ${nameOf(at)} ${fault}. ${cause}`), explains: [at] };
  });
