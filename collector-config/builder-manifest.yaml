# A Collector with only the parts that the configs in this folder use. See README.md for the command that builds it.
dist:
  name: otelcol
  description: An OpenTelemetry Collector for spanloop
  output_path: otelcol-build

receivers:
  - gomod: go.opentelemetry.io/collector/receiver/otlpreceiver v0.166.0

processors:
  - gomod: go.opentelemetry.io/collector/processor/batchprocessor v0.166.0

exporters:
  - gomod: go.opentelemetry.io/collector/exporter/otlphttpexporter v0.166.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/fileexporter v0.166.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/loadbalancingexporter v0.166.0
