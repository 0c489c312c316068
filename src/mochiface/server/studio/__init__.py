"""The routes behind the dashboard's editors. Nothing here is imported until one is used."""
