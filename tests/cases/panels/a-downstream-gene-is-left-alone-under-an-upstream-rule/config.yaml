extends: clingen-vcep
