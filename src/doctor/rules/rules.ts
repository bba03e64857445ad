import { ACCESS_RULES } from './access.js';
import { DRIVER_RULES } from './driver.js';
import { PLATFORM_RULES } from './platform.js';
import { PYTHON_RULES } from './python.js';
import { ROCM_RULES } from './rocm.js';
import type { Finding, Rule } from './rule.js';
import { VARIABLE_RULES } from './variables.js';

/** From the hardware up, since a fault lower down is the one to fix first. */
export const RULES: readonly Rule[] = [
  ...DRIVER_RULES,
  ...PLATFORM_RULES,
  ...ACCESS_RULES,
  ...VARIABLE_RULES,
  ...ROCM_RULES,
  ...PYTHON_RULES,
];

const SEVERITIES = ['error', 'warning', 'info'];

/** Leaves out what another finding explains, and puts errors first. */
export function rootCausesFirst(findings: Finding[], table: readonly Pick<Rule, 'id' | 'causedBy'>[]): Finding[] {
  const isExplained = ({ id, severity }: Finding) => {
    const causes = table.find((rule) => rule.id === id)?.causedBy ?? [];
    return findings.some(
      (other) => causes.includes(other.id) && SEVERITIES.indexOf(other.severity) <= SEVERITIES.indexOf(severity),
    );
  };
  return findings
    .filter((finding) => !isExplained(finding))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
