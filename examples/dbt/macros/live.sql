{# A table's rows, less those that have left Jira or the pipeline's filter. #}
{% macro live(table) %}
select * from {{ source('jira', table) }} where _deleted_at is null
{% endmacro %}
