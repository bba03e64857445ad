{{- define "gfxkit.name" -}}
{{ printf "%s-agent" .Release.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "gfxkit.selector" -}}
app.kubernetes.io/name: gfxkit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "gfxkit.metadata" -}}
name: {{ include "gfxkit.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "gfxkit.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
