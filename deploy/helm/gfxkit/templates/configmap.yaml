apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "gfxkit.metadata" . | nindent 2 }}
data:
  agent.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
