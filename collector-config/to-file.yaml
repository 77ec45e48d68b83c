# For CI: the Collector writes traces to a file, and no spanloop server runs.
# The file exporter is in the contrib distribution. Stop the Collector, so that it flushes, and then:
#   spanloop check traces.jsonl
receivers:
  otlp:
    # Requests of up to 64 MiB, as spanloop takes. The defaults of 4 and 20 MiB refuse a batch of long prompts.
    protocols:
      grpc:
        endpoint: localhost:4317
        max_recv_msg_size_mib: 64
      http:
        endpoint: localhost:4318
        max_request_body_size: 67108864

exporters:
  file:
    path: traces.jsonl
    format: json

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [file]
