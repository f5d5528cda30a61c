<?xml version="1.0" encoding="ISO-8859-1"?>
<smf>
<items>
{% for member in found %}
<item id="{{ member.id }}"><![CDATA[{{ member.name }}]]></item>
{% endfor %}
</items>
</smf>
