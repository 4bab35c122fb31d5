#version 450
// For the shadow map, which has no colour.

void main() {}
