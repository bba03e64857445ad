apiVersion: v2
name: gfxkit
description: The gfxkit agent on every node with an AMD GPU
type: application
version: 0.1.0
appVersion: 0.1.0
