<?xml version="1.0" encoding="ISO-8859-1"?>
<rss version="2.0"><channel>
{% for post in posts %}
<item>
  <title>{{ post.subject }}</title>
  <pubDate>{{ http_date(post.time, usegmt=true) }}</pubDate>
  <guid>{{ script }}?topic={{ post.topic }}.msg{{ post.id }}#msg{{ post.id }}</guid>
</item>
{% endfor %}
</channel></rss>
