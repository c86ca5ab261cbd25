# It runs the tensorvet that is on the PATH, so a commit never waits for a C++ build.
- id: tensorvet-check
  name: tensorvet check
  description: Refuses a model file that breaks a required rule.
  entry: tensorvet check --
  language: system
  files: '(?i)\.(tflite|tosa|armnn)$'
