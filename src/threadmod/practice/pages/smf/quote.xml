<?xml version="1.0" encoding="ISO-8859-1"?>
<smf>
<quote>{% if post %}[quote author={{ post.author }} link=topic={{ post.topic }}.msg{{ post.id }}#msg{{ post.id }} date={{ post.time.timestamp() | int }}]
{{ typed(post.bbcode) | safe }}
[/quote]{% endif %}</quote>
</smf>
