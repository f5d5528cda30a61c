<?xml version="1.0" encoding="ISO-8859-1"?>
<smf>
<subject><![CDATA[{{ typed(post.subject) | safe }}]]></subject>
<message id="msg_{{ post.id }}"><![CDATA[{{ typed(post.bbcode) | safe }}]]></message>
</smf>
