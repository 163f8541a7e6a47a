"""What leaves the app: rules, SQL, the report and the project file."""
