"""Events to BBCode through Jinja2: escaping, splitting at the length limit, and previews."""
