suites += {'graph': files('function_test.cpp', 'infer_test.cpp')}
