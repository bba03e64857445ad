{{- $scheme := ternary "HTTPS" "HTTP" (hasKey .Values.config "tls") -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "gfxkit.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "gfxkit.selector" . | nindent 6 }}
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        {{- include "gfxkit.selector" . | nindent 8 }}
      annotations:
        checksum/config: {{ toYaml .Values.config | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      priorityClassName: {{ .Values.priorityClassName | quote }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson (.Values.nodeSelector | default dict) }}
      tolerations: {{ toJson .Values.tolerations }}
      # A reset must see the node's processes, to spare them.
      hostPID: {{ .Values.privileged }}
      containers:
        - name: agent
          image: "{{ required "set image.repository to an image built from deploy/helm/Dockerfile" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - agent
            - --config=/etc/gfxkit/agent.yaml
            - --data-dir=/var/lib/gfxkit
            - --listen=0.0.0.0:{{ .Values.port }}
            - --hostname=$(NODE_NAME)
            {{- if .Values.pods.enabled }}
            - --kubelet=/var/lib/kubelet/pod-resources/kubelet.sock
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          ports:
            - { name: metrics, containerPort: {{ .Values.port }} }
          livenessProbe:
            httpGet: { path: /healthz, port: metrics, scheme: {{ $scheme }} }
            periodSeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            tcpSocket: { port: metrics }
          resources: {{ toJson .Values.resources }}
          securityContext:
            # The kubelet's socket and the data folder belong to root.
            runAsUser: 0
            readOnlyRootFilesystem: true
            {{- if .Values.privileged }}
            privileged: true
            {{- else }}
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
            {{- end }}
          volumeMounts:
            - { name: config, mountPath: /etc/gfxkit, readOnly: true }
            - { name: data, mountPath: /var/lib/gfxkit }
            {{- if .Values.privileged }}
            - { name: debugfs, mountPath: /sys/kernel/debug }
            {{- end }}
            {{- if .Values.pods.enabled }}
            - { name: pod-resources, mountPath: /var/lib/kubelet/pod-resources, readOnly: true }
            {{- end }}
            {{- if .Values.secretName }}
            - { name: secret, mountPath: /etc/gfxkit-secret, readOnly: true }
            {{- end }}
      volumes:
        - name: config
          configMap: { name: {{ include "gfxkit.name" . }} }
        - name: data
          hostPath: { path: {{ .Values.dataFolder | quote }}, type: DirectoryOrCreate }
        {{- if .Values.privileged }}
        - name: debugfs
          hostPath: { path: /sys/kernel/debug }
        {{- end }}
        {{- if .Values.pods.enabled }}
        - name: pod-resources
          hostPath: { path: {{ .Values.pods.folder | quote }}, type: Directory }
        {{- end }}
        {{- with .Values.secretName }}
        - name: secret
          secret: { secretName: {{ quote . }} }
        {{- end }}
