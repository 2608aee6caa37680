SELECT version FROM {schema}.version;
