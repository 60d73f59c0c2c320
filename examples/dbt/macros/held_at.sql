{# Whether a row of field_history is the value that its field held at a moment. #}
{% macro held_at(history, moment) -%}
{{ history }}.started_at <= {{ moment }}
and ({{ history }}.ended_at is null or {{ history }}.ended_at > {{ moment }})
{%- endmacro %}
