"""The browser app: `workbench` holds the scene, `server` serves it, and `page` is what the browser runs."""
