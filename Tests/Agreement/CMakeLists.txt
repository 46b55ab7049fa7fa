# Apart from EngineTests, so that those need no build of Gp.
sincere_add_tests(AgreementTests SincereEngine SincereGp)
